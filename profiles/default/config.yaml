# `code` is left out: each rule has a hash of its code in `params`, which a reinstall leaves alone.
rerun-triggers: [mtime, params, input, software-env]
# Judge inputs of up to 1 GB by their content, so that a touch reruns nothing.
max-checksum-file-size: 1000000000
# One network at a time on this machine's GPU.
resources: [gpu=1]
rerun-incomplete: true
show-failed-logs: true
