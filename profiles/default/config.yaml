# Loaded for every run, also beside --profile.
keep-going: true
rerun-incomplete: true
# Fingerprints in file names track code, settings and data. The other triggers would only add needless reruns.
rerun-triggers: [mtime]
scheduler: greedy
