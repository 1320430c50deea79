cimport dep

LIMIT = 10
ctypedef unsigned int size_type

cdef inline double* twice(double* size) nogil:
    return size

cdef class Cart:
    cdef public int count
    cdef:
        list items

    # a NOTE
    @cython.boundscheck(False)
    cpdef int total(self, int tax):
        cdef int low = 0
        return HIT
