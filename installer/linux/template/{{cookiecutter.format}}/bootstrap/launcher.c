/* /usr/bin/sidekin: runs the sidekin package on the Python in ../lib/sidekin.
 *
 * Python is set up through its C API. No environment variable is read, so the user's own Python
 * cannot get in, and none is set, so nothing passes on to the programs that Sidekin starts.
 */
#include <Python.h>
#include <libgen.h>

static const char *const MODULE_FOLDERS[] = {"python", "python/lib-dynload", "app", "app_packages"};

static void require(PyStatus status) {
    if (PyStatus_Exception(status)) {
        Py_ExitStatusException(status);
    }
}

static void set_up_locale(void) {
    PyPreConfig config;
    PyPreConfig_InitPythonConfig(&config);
    config.isolated = 1;
    config.coerce_c_locale = 0; /* It would set LC_CTYPE. Python uses UTF-8 there regardless. */
    require(Py_PreInitialize(&config));
}

static void set_paths(PyConfig *config, char *executable) {
    require(PyConfig_SetBytesString(config, &config->executable, executable));
    const char *usr = dirname(dirname(executable));
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/lib/sidekin", usr);
    require(PyConfig_SetBytesString(config, &config->home, path));
    config->module_search_paths_set = 1;
    for (size_t index = 0; index < Py_ARRAY_LENGTH(MODULE_FOLDERS); index++) {
        snprintf(path, sizeof path, "%s/lib/sidekin/%s", usr, MODULE_FOLDERS[index]);
        wchar_t *folder = Py_DecodeLocale(path, NULL);
        require(folder ? PyWideStringList_Append(&config->module_search_paths, folder)
                       : PyStatus_NoMemory());
        PyMem_RawFree(folder);
    }
}

int main(int argc, char **argv) {
    char executable[PATH_MAX];
    if (!realpath("/proc/self/exe", executable)) {
        perror("sidekin: /proc/self/exe");
        return 1;
    }
    set_up_locale();

    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.isolated = 1;
    config.site_import = 0;
    config.parse_argv = 0;     /* Every argument is Sidekin's. */
    config.write_bytecode = 0; /* A run as root would leave files that removal knows nothing of. */
    set_paths(&config, executable);
    require(PyConfig_SetBytesArgv(&config, argc, argv));
    require(PyConfig_SetString(&config, &config.run_module, L"sidekin"));
    require(Py_InitializeFromConfig(&config));
    PyConfig_Clear(&config);
    return Py_RunMain();
}
