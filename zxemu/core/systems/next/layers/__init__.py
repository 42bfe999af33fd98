"""The layers of the Next's picture. Each draws a span of a row in its own line, to be mixed."""
