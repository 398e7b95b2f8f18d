// Write the kernel vector_add here.
