/* A library for a plug-in to load. Its builds differ only in this data. */
__attribute__((visibility("default"))) int part_version = VERSION;
