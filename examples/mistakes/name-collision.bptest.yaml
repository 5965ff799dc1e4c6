# A golden file can pin a mistake too.
golden: true
