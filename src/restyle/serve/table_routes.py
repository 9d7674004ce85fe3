"""The routes that take a table. Its work lasts as long as its request, and nothing is kept."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from restyle.serve.batcher import Call
from restyle.serve.calls import classify, rewrite
from restyle.serve.limits import MAX_TABLES
from restyle.serve.models import Served, ServedModels
from restyle.serve.records import Record
from restyle.serve.refusals import as_refusal, busy
from restyle.serve.request_bodies import ClassifyForm, RewriteForm, TableForm
from restyle.serve.response_bodies import Preview
from restyle.serve.uploads import read_texts, read_upload

PREVIEW_ROWS = 5
MULTIPART = Form(media_type="multipart/form-data")


class JsonLines(StreamingResponse):
    media_type = "application/jsonl"


async def _hold_a_place(request: Request) -> AsyncIterator[AsyncExitStack]:
    """Count the table until its response ends. What is put on the stack is released then too."""
    state = request.app.state
    if state.tables >= MAX_TABLES:
        raise busy(f"The server is at work on {MAX_TABLES} tables.")
    state.tables += 1
    try:
        async with AsyncExitStack() as stack:
            yield stack
    finally:
        state.tables -= 1


Place = Annotated[AsyncExitStack, Depends(_hold_a_place)]
router = APIRouter(prefix="/tables")


@router.post("/preview", dependencies=[Depends(_hold_a_place)])
def preview_table(form: Annotated[TableForm, MULTIPART]) -> Preview:
    """Show how a table is read."""
    table, _ = read_upload(form, [])
    first_rows = table.head(PREVIEW_ROWS).to_numpy().tolist()
    return Preview(columns=list(table.columns), rows=len(table), first_rows=first_rows)


@router.post("/rewrite", response_class=JsonLines)
async def rewrite_table(
    form: Annotated[RewriteForm, MULTIPART], models: ServedModels, place: Place
) -> JsonLines:
    """Add `rewrite` and `confidence`. Each line gives the progress, and the last has the `csv`."""
    model, call = models.find("rewriter", form.model), Call(rewrite, form.options())
    columns = {"rewrite": lambda r: r["output"], "confidence": lambda r: r["confidence"]}
    return await _add_columns(form, model, call, columns, "new_", place)


@router.post("/classify", response_class=JsonLines)
async def classify_table(
    form: Annotated[ClassifyForm, MULTIPART], models: ServedModels, place: Place
) -> JsonLines:
    """Add `label` and `probability`. Each line gives the progress, and the last has the `csv`."""
    model, call = models.find("classifier", form.model), Call(classify, {})
    columns = {
        "label": lambda r: model.details["label_separator"].join(r["labels"]),
        "probability": lambda r: max(r["probabilities"].values(), default=None),
    }
    return await _add_columns(form, model, call, columns, "predicted_", place)


async def _add_columns(
    form: TableForm,
    model: Served,
    call: Call,
    columns: dict[str, Callable[[Record], Any]],
    prefix: str,
    place: AsyncExitStack,
) -> JsonLines:
    """Refuse a wrong table or option with a status, and only then start the response."""
    table, cells = await run_in_threadpool(read_texts, form)
    place.enter_context(model.batcher.admitted())
    await model.batcher.submit(call, [])
    added: dict[str, list] = {name: [] for name in columns}

    def finished() -> Record:
        from restyle.io.table_writer import csv_text, with_columns  # pandas is slow to import.

        whole = with_columns(table, added, prefix)
        first_rows = whole.head(PREVIEW_ROWS).astype(str).fillna("").to_numpy().tolist()
        return {"columns": list(whole.columns), "first_rows": first_rows, "csv": csv_text(whole)}

    async def lines() -> AsyncIterator[Record]:
        progress = {"rows": len(cells), "done": 0, "failed": 0}
        try:
            yield progress
            async for answers in model.batcher.stream(call, cells):
                for name, cell_of in columns.items():
                    added[name] += map(cell_of, answers)
                progress["done"] += len(answers)
                progress["failed"] += sum(map(_has_failed, answers))
                yield progress
            yield progress | await run_in_threadpool(finished)
        except Exception as error:
            yield {"detail": as_refusal(error).detail}

    return JsonLines(f"{json.dumps(line)}\n" async for line in lines())


def _has_failed(answer: Record) -> bool:
    return any(sentence["status"] == "failed" for sentence in answer.get("sentences", ()))
