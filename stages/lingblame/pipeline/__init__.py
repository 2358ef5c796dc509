"""The DVC pipeline: the library, with files on either side of each step."""
