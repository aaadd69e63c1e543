cores: all
rerun-incomplete: true
nolock: true  # The workflow has a lock of its own, which a hard kill cannot leave behind.
show-failed-logs: true
scheduler: greedy
quiet: [reason]
