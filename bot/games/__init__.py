"""One folder for each game. `catalog` lists them."""
