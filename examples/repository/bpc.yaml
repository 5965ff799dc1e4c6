# The release of mlua-swarm that runs these Blueprints. Without it, bpc checks for the newest that it knows.
engine: "0.32"
# Blueprints name their agent files and modules from here, as the engine does when it is run from this folder.
include: [.]
pedantic: true
