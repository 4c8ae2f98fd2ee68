# Installation, and the Debian package that `cpack` makes of it.
