{ Pascal's frames. A parameter called pN always holds N. }
program shapes;

type row = record cells: array[1..5] of longint end;
var total: longint; kept: row;

function made(p1: longint): row;
begin
  made.cells[1] := p1
end;

function many(p1, p2, p3, p4, p5: longint): longint;
begin
  many := p1 + p2 + p3 + p4 + p5
end;

procedure outer(p6: word; var sum: longint);
var captured: longint;
  procedure inner(p7: integer);
  begin
    captured := p6 + p7
  end;
begin
  inner(7);
  sum := captured + many(1, 2, 3, 4, 5)
end;

procedure start;
begin
  kept := made(1);
  outer(6, total)
end;

begin
  start
end.
