-- Recorded as sqlite.rep: inserts, an index, a join, a sort and deletions, all in memory.
create table part(id integer primary key, kind integer, name text);
with recursive counter(n) as (select 1 union all select n + 1 from counter where n < 1500)
insert into part select n, n * 37 % 50, printf('%.*c%d', 5 + n * 13 % 400, 'x', n) from counter;
create index by_name on part(name);
select kind, count(*), length(group_concat(name)) from part group by kind order by 3 desc limit 3;
select count(*) from part a join part b on a.kind = b.id where length(a.name) > length(b.name);
update part set name = name || name where id % 3 = 0;
delete from part where id % 5 = 0;
select count(*), sum(length(name)) from part;
pragma integrity_check;
