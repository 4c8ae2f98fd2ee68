"""Generated programs that are judged by what they cost at two sizes."""
