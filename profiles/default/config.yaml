cores: all
# `code` is left out: each rule has a hash of its code in `params`, which a reinstall leaves alone.
rerun-triggers: [mtime, params, input, software-env]
# Judge files in results/ by their content too, so that a touch reruns nothing.
max-checksum-file-size: 4000000000
rerun-incomplete: true
show-failed-logs: true
