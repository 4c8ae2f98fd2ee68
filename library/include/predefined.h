/* The macros that every file sees under CPP: those of GHC 9.0.2, whose language corec follows, and
   one by which a program can tell the two apart. */
#define __COREC__ 1
#define __GLASGOW_HASKELL__ 900
#define __GLASGOW_HASKELL_FULL_VERSION__ "9.0.2"
#define __GLASGOW_HASKELL_PATCHLEVEL1__ 2
#define linux_HOST_OS 1
#define linux_BUILD_OS 1

#define __COREC_VERSION(a, b, c) (((a) * 1000 + (b)) * 1000 + (c))
#define MIN_VERSION_GLASGOW_HASKELL(a, b, c, d)                                                    \
  (__COREC_VERSION(a, b, c) * 1000 + (d + 0) <= 9000002000)

/* The packages that corec's library stands in for. */
#define VERSION_array "0.5.4.0"
#define VERSION_base "4.15.1.0"
#define VERSION_bytestring "0.10.12.1"
#define VERSION_containers "0.6.4.1"
#define VERSION_deepseq "1.4.5.0"
#define VERSION_mtl "2.2.2"
#define VERSION_transformers "0.5.6.2"
#define MIN_VERSION_array(a, b, c) (__COREC_VERSION(a, b, c) <= __COREC_VERSION(0, 5, 4))
#define MIN_VERSION_base(a, b, c) (__COREC_VERSION(a, b, c) <= __COREC_VERSION(4, 15, 1))
#define MIN_VERSION_bytestring(a, b, c) (__COREC_VERSION(a, b, c) <= __COREC_VERSION(0, 10, 12))
#define MIN_VERSION_containers(a, b, c) (__COREC_VERSION(a, b, c) <= __COREC_VERSION(0, 6, 4))
#define MIN_VERSION_deepseq(a, b, c) (__COREC_VERSION(a, b, c) <= __COREC_VERSION(1, 4, 5))
#define MIN_VERSION_mtl(a, b, c) (__COREC_VERSION(a, b, c) <= __COREC_VERSION(2, 2, 2))
#define MIN_VERSION_transformers(a, b, c) (__COREC_VERSION(a, b, c) <= __COREC_VERSION(0, 5, 6))
