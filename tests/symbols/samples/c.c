#include <dep.h>
#define TWICE(x) /* two */ \
	((x) * 2)
extern int elsewhere;
int declared(void);
struct forward;
static DEFINE_MUTEX(lock);
int count __read_mostly = 1;
typedef void (*callback)(int);
enum state { IDLE };
SYSCALL_DEFINE1(close, unsigned int, fd)
{
}
/* a NOTE */
static __always_inline void *__alloc_size(1) grab(int n)
	__acquires(lock)
{
#ifdef A
	if (a) {
#else
	if (b) {
#endif

	}
	for_each_cpu(c) {
		int local = HIT;
	}
}
