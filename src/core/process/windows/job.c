// What Donewhen needs of Windows and Node cannot do. scripts/build-job.sh builds this into media/windows/job.exe.
//
//   job run COMMAND LINE   Runs a command in a job object, and exits as it does. All that it started ends with it, and
//                          also if this process is killed.
//   job suspend PID        Suspends the job of the `job run` that has this pid.
//   job resume PID         Resumes it.
//   job started PID        Prints when a process started, in milliseconds since 1970.
//
// It uses no C library, so that it is a few kilobytes and needs nothing installed.
#include <windows.h>

#define CANNOT_RUN 126
#define MOST_PROCESSES 4096

NTSTATUS NTAPI NtSuspendProcess(HANDLE process);
NTSTATUS NTAPI NtResumeProcess(HANDLE process);

static void print(DWORD stream, const char *text) {
  DWORD written;
  WriteFile(GetStdHandle(stream), text, lstrlenA(text), &written, NULL);
}

static void printNumber(DWORD stream, ULONGLONG number) {
  if (number >= 10) printNumber(stream, number / 10);
  print(stream, (char[]){'0' + number % 10, 0});
}

static UINT cannotRun(void) {
  DWORD error = GetLastError();
  print(STD_ERROR_HANDLE, "Windows cannot start the program: error ");
  printNumber(STD_ERROR_HANDLE, error);
  return CANNOT_RUN;
}

static const WCHAR *jobName(DWORD pid) {
  static WCHAR name[] = L"donewhen-job-0000000000";
  for (WCHAR *digit = name + lstrlenW(name) - 1; *digit != '-'; digit--, pid /= 10) *digit = '0' + pid % 10;
  return name;
}

// The command shares our console, and decides for itself what Ctrl-C means.
static BOOL WINAPI ignoreKeys(DWORD event) { return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT; }

static UINT run(WCHAR *commandLine) {
  static JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits;
  static JOBOBJECT_BASIC_ACCOUNTING_INFORMATION members;
  static STARTUPINFOW startup;
  PROCESS_INFORMATION child;

  HANDLE job = CreateJobObjectW(NULL, jobName(GetCurrentProcessId()));
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  if (!job || !SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits)) return cannotRun();
  SetConsoleCtrlHandler(ignoreKeys, TRUE);

  // The command gets the streams that we were given. It starts suspended, so that nothing is born outside the job.
  GetStartupInfoW(&startup);
  if (!CreateProcessW(NULL, commandLine, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, &child))
    return cannotRun();
  if (!AssignProcessToJobObject(job, child.hProcess)) {
    UINT code = cannotRun();
    TerminateProcess(child.hProcess, code);
    return code;
  }
  ResumeThread(child.hThread);

  DWORD exitCode = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &exitCode);
  TerminateJobObject(job, 1);
  for (int waits = 0; waits < 500; waits++, Sleep(10)) {
    QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &members, sizeof members, NULL);
    if (members.ActiveProcesses == 0) break;
  }
  return exitCode;
}

static UINT forEachInJob(DWORD pid, NTSTATUS (NTAPI *act)(HANDLE)) {
  static struct {
    DWORD assigned, listed;
    ULONG_PTR pids[MOST_PROCESSES];
  } list;
  HANDLE job = OpenJobObjectW(JOB_OBJECT_QUERY, FALSE, jobName(pid));
  if (!job || !QueryInformationJobObject(job, JobObjectBasicProcessIdList, &list, sizeof list, NULL)) return 1;
  for (DWORD at = 0; at < list.listed; at++) {
    HANDLE process = OpenProcess(PROCESS_SUSPEND_RESUME, FALSE, list.pids[at]);
    if (process) act(process);
  }
  return 0;
}

static UINT printStart(DWORD pid) {
  const ULONGLONG from1601To1970Ms = 11644473600000;
  FILETIME created, unused;
  HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
  if (!process || !GetProcessTimes(process, &created, &unused, &unused, &unused)) return 1;
  ULONGLONG ticks = (ULONGLONG)created.dwHighDateTime << 32 | created.dwLowDateTime;
  printNumber(STD_OUTPUT_HANDLE, ticks / 10000 - from1601To1970Ms);
  return 0;
}

// Cuts the first word off `*text`. Donewhen quotes none of the words that are read this way.
static const WCHAR *takeWord(WCHAR **text) {
  const WCHAR *word = *text;
  while (**text && **text != ' ') ++*text;
  while (**text == ' ') *(*text)++ = 0;
  return word;
}

static UINT dispatch(WCHAR *rest) {
  takeWord(&rest);
  const WCHAR *verb = takeWord(&rest);
  if (lstrcmpW(verb, L"run") == 0) return run(rest);

  DWORD pid = 0;
  for (; *rest >= '0' && *rest <= '9'; rest++) pid = pid * 10 + (*rest - '0');
  if (lstrcmpW(verb, L"suspend") == 0) return forEachInJob(pid, NtSuspendProcess);
  if (lstrcmpW(verb, L"resume") == 0) return forEachInJob(pid, NtResumeProcess);
  return lstrcmpW(verb, L"started") == 0 ? printStart(pid) : 2;
}

void start(void) { ExitProcess(dispatch(GetCommandLineW())); }
