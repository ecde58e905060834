/* The little of Windows that the stand-in uses. Each function is also listed in a .def file. */
#ifndef STANDIN_WIN32_H
#define STANDIN_WIN32_H

#include <stdint.h>

#define IMPORT __attribute__((dllimport, stdcall))

typedef intptr_t Handle;

enum {
    INVALID_HANDLE_VALUE = -1,
    STD_OUTPUT_HANDLE = -11,
    STD_ERROR_HANDLE = -12,
    HEAP_ZERO_MEMORY = 8,
    FILE_READ_DATA = 1,
    FILE_SHARE_READ = 1,
    OPEN_EXISTING = 3,
};

/* kernel32.dll */
IMPORT int32_t CloseHandle(Handle handle);
IMPORT Handle CreateFileA(const char *path, uint32_t access, uint32_t sharing, void *security,
                          uint32_t disposition, uint32_t flags, Handle template_file);
IMPORT _Noreturn void ExitProcess(uint32_t status);
IMPORT char *GetCommandLineA(void);
IMPORT int32_t GetFileSizeEx(Handle file, uint64_t *size);
IMPORT Handle GetProcessHeap(void);
IMPORT Handle GetStdHandle(int32_t stream);
IMPORT void *HeapAlloc(Handle heap, uint32_t flags, uint32_t size);
IMPORT int32_t ReadFile(Handle file, void *to, uint32_t size, uint32_t *done, void *overlapped);
IMPORT void Sleep(uint32_t milliseconds);
IMPORT int32_t WriteFile(Handle file, const void *from, uint32_t size, uint32_t *done,
                         void *overlapped);

/* winmm.dll */
IMPORT uint32_t midiOutShortMsg(Handle device, uint32_t message);
IMPORT uint32_t timeGetTime(void);

#endif
