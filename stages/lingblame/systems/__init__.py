"""The models that lingblame runs: the user's systems, and the taggers that give features."""
