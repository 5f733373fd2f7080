/* The macros of system headers, which cppcheck does not read. As -D options they silence it. */
#define json_object_foreach(o, k, v) for (k = json_first(o); (v = json_next(o, k));)
#define json_array_foreach(a, i, v) for (i = 0; (v = json_array_get(a, i)); i++)
#define TAILQ_FOREACH(v, h, l) for (v = TAILQ_FIRST(h); v; v = v->l.tqe_next)
#define TAILQ_ENTRY(type) struct { struct type *tqe_next, **tqe_prev; }
#define TAILQ_HEAD(name, type) struct name { struct type *tqh_first, **tqh_last; }
#define LIST_ENTRY(type) struct { struct type *le_next, **le_prev; }
#define LIST_HEAD(name, type) struct name { struct type *lh_first; }
