"""`cutaway trace`. recorder/ runs inside GDB and turns a run into steps (data.py), picture/ draws
a step as SVG, and page/ and slide.py put the drawings into a file."""
