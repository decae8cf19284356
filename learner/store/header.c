#include "learner/store/header.h"

#include <lmdb.h>
#include <stdint.h>
#include <unistd.h>

/* LMDB has no call that reads both headers. This is the layout of its file format 1, which every
 * release 0.9 writes: MDB_page, MDB_meta and MDB_db in mdb.c. */
#define MAGIC 0xBEEFC0DE
#define FILE_FORMAT 1
#define HEADER_PAGES 2
#define NO_PAGE SIZE_MAX
#define PAGE_SIZE_MIN 512

typedef struct {
    guint32 page_size; /* only in the tree of free pages */
    guint16 flags, depth;
    size_t branches, leaves, overflows, records, root;
} Tree;

typedef struct {
    size_t page_number;
    guint16 page_fields[4];
    guint32 magic, format;
    size_t address, map_size;
    Tree free, main;
    size_t last_page, transaction;
} Header;

/* A header that a writer is just replacing may be read half old and half new. */
#define READINGS 4
#define PAUSE_MICROSECONDS 2000

static gboolean is_tree_sound(const Tree *tree, size_t last_page)
{
    if (tree->root == NO_PAGE)
        return !tree->depth && !tree->branches && !tree->leaves && !tree->records;
    return tree->root >= HEADER_PAGES && tree->root <= last_page && tree->records > 0 &&
           tree->depth > 0 && tree->depth <= tree->branches + 1 &&
           (tree->depth == 1) == (tree->branches == 0) && tree->branches < last_page &&
           tree->leaves < last_page && tree->overflows < last_page;
}

static gboolean is_header_sound(const Header *header)
{
    /* The flags with which the file was made are kept with those of the tree of free pages. */
    return (header->free.flags & ~MDB_NOSUBDIR) == MDB_INTEGERKEY && header->main.flags == 0 &&
           is_tree_sound(&header->free, header->last_page) &&
           is_tree_sound(&header->main, header->last_page) &&
           (header->transaction > 0 || header->main.root == NO_PAGE);
}

static gboolean read_header(int fd, off_t at, Header *header)
{
    return pread(fd, header, sizeof *header, at) == sizeof *header && header->magic == MAGIC;
}

static gboolean read_and_check(int fd, guint64 *bytes)
{
    Header first;
    Header second;
    if (!read_header(fd, 0, &first))
        return FALSE;
    if (first.format != FILE_FORMAT)
        return TRUE; /* LMDB refuses a format that is not its own. */
    if (first.free.page_size < PAGE_SIZE_MIN || !read_header(fd, first.free.page_size, &second) ||
        second.free.page_size != first.free.page_size)
        return FALSE;

    /* Transactions write the two in turn, and the even ones write the first. */
    const Header *newer = first.transaction > second.transaction ? &first : &second;
    const Header *older = newer == &first ? &second : &first;
    *bytes = ((guint64)newer->last_page + 1) * first.free.page_size;
    return first.transaction % 2 == 0 && newer->transaction - older->transaction == 1 &&
           newer->last_page >= older->last_page &&
           newer->last_page < SIZE_MAX / first.free.page_size && is_header_sound(newer) &&
           is_header_sound(older);
}

gboolean wf_headers_are_sound(int fd, guint64 *bytes)
{
    for (guint reading = 1; !read_and_check(fd, bytes); reading++) {
        if (reading == READINGS)
            return FALSE;
        g_usleep(PAUSE_MICROSECONDS);
    }
    return TRUE;
}
