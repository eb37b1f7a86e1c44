"""A script that turns DOT on standard input into a picture on standard output.

It has a process of its own because Graphviz holds the GIL, cannot be stopped, and prints to the terminal.
"""

import sys

DOTS_PER_INCH = 144
# Cairo draws no bitmap that is wider than 32,767 dots.
LARGEST_INCHES = 200
# Written to standard error if some character has no font.
NO_FONT = "no font for the text"


def main(form: str) -> None:
    from pygraphviz import AGraph

    source = sys.stdin.buffer.read().decode()
    graph = AGraph(string=source)
    if form == "png":
        graph.graph_attr.update(dpi=DOTS_PER_INCH, size=LARGEST_INCHES)
    sys.stdout.buffer.write(graph.draw(format=form, prog="dot"))
    # Pango draws a character that no font has as a box of hex digits: several glyphs in place of one.
    letters = sorted({c for c in source if c.isalpha() and not c.isascii()})[:2000]
    probe = AGraph()
    probe.add_node(0, label="\\n".join(["x", *letters]), fontname="Helvetica")
    glyphs = probe.draw(format="svg:cairo", prog="dot").count(b"<use ")
    if not 0 < glyphs < len(letters) + 4:
        print(NO_FONT, file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1])
