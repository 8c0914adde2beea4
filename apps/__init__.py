"""The programs that are built on the games' kit: the studio, the review screen and the study runner."""
