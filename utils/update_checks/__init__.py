"""The parts of utils/update-checks. `update` has the whole procedure, and names the others as it needs them."""
