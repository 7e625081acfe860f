/* Opening a file by its UTF-8 path, on POSIX and on Windows. */
#include "compiler/syntax/files.h"

#include <errno.h>
#include <string.h>

#define FILE_IS_FOLDER "it is a folder"
#define FILE_IS_PIPE "it is a device or a pipe, not a file"

#ifdef _WIN32

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <io.h>
#include <windows.h>

const char *seq_file_open(const char *path, bool takes_pipes, seq_open_file *file)
{
    wchar_t wide[4096];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, (int)ARRAYSIZE(wide)))
        return "its path is not UTF-8, or is too long";
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
        return FILE_IS_FOLDER;
    *file = (seq_open_file){.stream = _wfopen(wide, L"rb")};
    if (!file->stream)
        return strerror(errno);
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file->stream));
    if (!takes_pipes && GetFileType(handle) != FILE_TYPE_DISK) {
        (void)fclose(file->stream);
        return FILE_IS_PIPE;
    }
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileInformationByHandle(handle, &facts)) {
        file->size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
        file->identity[0] = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow;
        file->identity[1] = facts.dwVolumeSerialNumber;
    }
    return NULL;
}

/* In the amalgamation, more code follows. */
#undef near
#undef far

#else

#include <sys/stat.h>

const char *seq_file_open(const char *path, bool takes_pipes, seq_open_file *file)
{
    /* Opening a pipe waits for its writer, so the kind of file is checked first. */
    struct stat facts;
    if (stat(path, &facts))
        return strerror(errno);
    if (S_ISDIR(facts.st_mode))
        return FILE_IS_FOLDER;
    if (!takes_pipes && !S_ISREG(facts.st_mode))
        return FILE_IS_PIPE;
    *file = (seq_open_file){.stream = fopen(path, "rb"),
                            .size = (uint64_t)facts.st_size,
                            .identity = {(uint64_t)facts.st_ino, (uint64_t)facts.st_dev}};
    return file->stream ? NULL : strerror(errno);
}

#endif
