struct job {
	unsigned int low:1, *high;
	int (*run)(void *arg);
	union {
		char name[8];
	};
};
typedef struct {
	int size;
} box_t;

#ifdef WIDE
int open_it(wchar_t *path)
#else
int open_it(char *path)
#endif
{
	int local;
}

#if A
int wmain(void) {
#else
int main(void) {
#endif
	return HIT;
}
