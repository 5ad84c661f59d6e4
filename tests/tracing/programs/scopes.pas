program scopes;
var
  cell: ^longint;

function outer(start: longint): longint;
var
  count: longint;
  letter: char;

  procedure inner;
  begin
    count := count + 1;
  end;

begin
  count := start;
  letter := chr(200);
  inner;
  outer := count + ord(letter);
end;

begin
  new(cell);
  cell^ := outer(4);
  writeln(cell^);
end.
