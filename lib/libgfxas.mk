# The installed libraries. Both are made of one object: the core, with every name but gfxas_* made local, so
# that a host program may have an arena_alloc of its own. Libtool cannot do that for an archive.
lib/sealed.o: libcore.a
	$(AM_V_GEN)$(CC) -r -nostdlib $(PARTIAL_LINK_FLAGS) -o $@.open -Wl,--whole-archive libcore.a -Wl,--no-whole-archive
	$(AM_V_at)$(OBJCOPY) --wildcard --keep-global-symbol='gfxas_*' $@.open $@ && rm $@.open

include_HEADERS = include/gfxas.h
pkgconfig_DATA = gfxas.pc

lib_LIBRARIES = libgfxas.a
libgfxas_a_SOURCES =
libgfxas_a_LIBADD = lib/sealed.o

# gfxas.h only ever grows, so the number stays.
soname = libgfxas.so.0
execlibdir = $(libdir)
execlib_PROGRAMS = libgfxas.so.0
libgfxas_so_0_SOURCES =
libgfxas_so_0_LDFLAGS = -shared -Wl,-soname,$(soname)
libgfxas_so_0_LDADD = lib/sealed.o $(DEPENDENCIES_LIBS)

install-exec-hook:
	cd '$(DESTDIR)$(libdir)' && rm -f libgfxas.so && $(LN_S) $(soname) libgfxas.so

uninstall-hook:
	rm -f '$(DESTDIR)$(libdir)/libgfxas.so'

# The places may differ from those that configure was told, as in `make install prefix=DIR`.
install-data-hook:
	sed -i -e 's|^prefix=.*|prefix=$(prefix)|; s|^exec_prefix=.*|exec_prefix=$(exec_prefix)|' \
	    -e 's|^libdir=.*|libdir=$(libdir)|; s|^includedir=.*|includedir=$(includedir)|' \
	    '$(DESTDIR)$(pkgconfigdir)/gfxas.pc'
