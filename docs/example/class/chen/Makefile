sort: main.c list.c
	$(CC) -Iinclude -o $@ $^
