"""How the bundled English models are made. `build.py` lists the stages."""
