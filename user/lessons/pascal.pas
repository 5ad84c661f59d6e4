{ Run-time storage in Pascal, and a simplified layout with the sizes of Turbo Pascal. }
program Storage;
{$mode tp}
{$calling pascal} { as in Turbo Pascal: parameters on the stack, pushed left to right }

var
  x: word;
  y: real;

function Hex(p: pointer): string;
begin
  Hex := '0x' + LowerCase(HexStr(PtrUInt(p), 8))
end;

function Decimal(value: longint): string;
var digits: string;
begin
  Str(value, digits);
  Decimal := digits
end;

{ The word that lies OFFSET bytes from a frame's ebp. }
function WordAt(ebp: pointer; offset: longint): pointer;
begin
  WordAt := PPointer(PChar(ebp) + offset)^
end;

procedure Row(ebp, slot: pointer; name, value, role: string);
var offset: longint; from: string;
begin
  offset := PChar(slot) - PChar(ebp);
  from := 'ebp';
  if offset > 0 then from := from + '+';
  if offset <> 0 then from := from + Decimal(offset);
  WriteLn('  ', Hex(slot), '  ', from, '':8 - Length(from), '| ', name, '':15 - Length(name),
          value:10, ' | ', role)
end;

procedure LinkRows(ebp: pointer; caller: string);
begin
  Row(ebp, PChar(ebp) + 4, 'return address', Hex(WordAt(ebp, 4)), 'back into ' + caller);
  Row(ebp, ebp, 'saved ebp', Hex(WordAt(ebp, 0)), 'control link to ' + caller)
end;

{ The drawing is kept out of W1 and W2, whose frames would otherwise fill with strings. }
procedure DrawW1(ebp, x1, y1, A: pointer);
var slot: PPointer;
begin
  WriteLn('W1 is entered:');
  Row(ebp, x1, 'x1', Decimal(PWord(x1)^), 'by value: a copy of x');
  slot := ebp;
  while slot^ <> y1 do Inc(slot); { @y1 is the address of y, not of the slot that holds it }
  Row(ebp, slot, 'y1', Hex(slot^), 'var: the address of y');
  LinkRows(ebp, 'the program');
  Row(ebp, A, 'A', Decimal(PSmallInt(A)^), 'local')
end;

procedure DrawW2(ebp, B: pointer);
begin
  WriteLn('W2 is entered:');
  LinkRows(ebp, 'W1');
  Row(ebp, B, 'B', Decimal(PWord(B)^), 'local')
end;

procedure W2;
var B: word;
begin
  B := 11;
  DrawW2(get_frame, @B);
  WriteLn('W2 returns. Its frame was made last, and is removed first.')
end;

procedure W1(x1: word; var y1: real);
var A: integer;
begin
  A := 5;
  DrawW1(get_frame, @x1, @y1, @A);
  W2;
  x1 := x1 + 1;
  y1 := 2.5;
  WriteLn('W1 sets x1 := ', x1, ' and y1 := ', y1:0:1, ', and returns.')
end;

{ Turbo Pascal ran on a 16-bit CPU, where an address was a segment and an offset. }
procedure SimplifiedLayout;
const FarAddress = 2 * SizeOf(word);
begin
  WriteLn('  data segment, at most ', (High(word) + 1) div 1024, ' KB, in declaration order:');
  WriteLn('               x ', SizeOf(word), ' + y ', SizeOf(real48),
          ' = ', SizeOf(word) + SizeOf(real48), ' bytes');
  WriteLn('  W1''s frame:  x1 ', SizeOf(word), ' + address of y ', FarAddress,
          ' + A ', SizeOf(integer), ' + return address ', FarAddress,
          ' = ', SizeOf(word) + FarAddress + SizeOf(integer) + FarAddress, ' bytes');
  WriteLn('  W2''s frame:  B ', SizeOf(word), ' + return address ', FarAddress,
          ' = ', SizeOf(word) + FarAddress, ' bytes');
  WriteLn('This layout leaves out the saved BP. On our 32-bit machine, each parameter');
  WriteLn('takes a 4-byte slot, and a real has ', SizeOf(real), ' bytes. The old ', SizeOf(real48),
          '-byte type still');
  WriteLn('exists, as real48, but Free Pascal cannot compute with it.')
end;

procedure Outer;
var n: integer;

  procedure Inner;
  begin
    WriteLn('  Inner:  ebp ', Hex(get_frame), '   control link ', Hex(WordAt(get_frame, 0)),
            '   access link ', Hex(WordAt(get_frame, 8)));
    n := n + 1;
    if n < 2 then Inner
  end;

begin
  n := 0;
  WriteLn('  Outer:  ebp ', Hex(get_frame));
  Inner
end;

begin
  x := 10;
  y := 0;
  WriteLn('== 1. The globals are static ==');
  WriteLn('  x: word  at ', Hex(@x), ', ', SizeOf(x), ' bytes, holds ', x);
  WriteLn('  y: real  at ', Hex(@y), ', ', SizeOf(y), ' bytes, holds ', y:0:1);
  WriteLn;
  WriteLn('== 2. The program calls W1(x, y), which calls W2 ==');
  W1(x, y);
  WriteLn('Now x = ', x, ' and y = ', y:0:1, '. Only the var parameter has changed its global.');
  WriteLn;
  WriteLn('== 3. A simplified layout, with the sizes of 16-bit Turbo Pascal ==');
  SimplifiedLayout;
  WriteLn;
  WriteLn('== 4. A nested procedure, which calls itself once ==');
  Outer;
  WriteLn('Free Pascal passes the access link as a hidden parameter. It is Outer''s ebp.')
end.
