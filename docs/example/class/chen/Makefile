sort: main.c list.c
	$(CC) -o $@ $^
