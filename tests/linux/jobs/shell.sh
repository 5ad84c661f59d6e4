#!/bin/sh
# Counts words, packs and unpacks a tree, and juggles processes.
set -e
mkdir -p work/a/b
cd work
seq 1 3000 | awk '{ print "word" ($1 * $1) % 37 }' > a/b/words
sort a/b/words | uniq -c | sort -k1,1nr -k2 | head -n 4
ln -s a/b/words link
ln a/b/words twin
tar cf - . | gzip | (mkdir ../copy && cd ../copy && gunzip | tar xf -)
diff -r a ../copy/a
(cd ../copy && find . | sort | xargs stat -c '%n %F %a %h')
cp -a a c
mv c/b d
sed -i 's/word1/one/' d/words
md5sum link d/words
dd if=/dev/zero bs=1k count=300 2> /dev/null | tr '\0' x | wc -c
yes | head -n 2

trap 'echo caught USR1' USR1
kill -USR1 $$
sleep 100 &
sleep 1
kill $!
# The shell says "Terminated" only if the child dies after the wait has begun.
wait $! 2> /dev/null || echo "status $?"
timeout 1 sleep 5 || echo "timed out"
mkfifo fifo
echo "through a named pipe" > fifo &
cat fifo
# shellcheck disable=SC2003,SC2116  # the nested processes are the point
cat << END
$(echo nested "$(expr 6 \* 7)")
END
echo "to standard error" > /dev/stderr
missing-command || echo "status $?"
cd ..
rm -r work copy
ls -A
id -u
