/* An EGL driver for libglvnd whose GPU refuses to start. If ASSAY_TEST_VARIANT is set, it lists no device. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <stdlib.h>
#include <string.h>

typedef void (*Function)(void);

/* How __EGLapiImports of glvnd/libeglabi.h begins. */
struct Imports {
    EGLDisplay (*platform_display)(EGLenum platform, void* native, const EGLAttrib* attributes);
    EGLBoolean (*supports_api)(EGLenum api);
    const char* (*vendor_string)(int name);
    Function (*address)(const char* name);
    Function (*dispatch_address)(const char* name);
    void (*set_dispatch_index)(const char* name, int index);
};

static char gpu;

static EGLDisplay platform_display(EGLenum platform, void* native, const EGLAttrib* attributes) {
    (void)platform, (void)attributes;
    return native == &gpu ? &gpu : EGL_NO_DISPLAY;
}

static EGLBoolean supports_api(EGLenum api) {
    return api == EGL_OPENGL_ES_API;
}

static EGLBoolean refuse(void) {
    return EGL_FALSE;
}

static EGLint last_error(void) {
    return EGL_NOT_INITIALIZED;
}

static const char* describe(void* subject, EGLint name) {
    if (name != EGL_EXTENSIONS) {
        return "/dev/dri/card7";
    }
    return subject == &gpu ? "EGL_EXT_device_drm" : "EGL_EXT_device_base EGL_EXT_platform_device";
}

static EGLBoolean list_devices(EGLint size, void** devices, EGLint* count) {
    *count = getenv("ASSAY_TEST_VARIANT") == NULL;
    if (devices != NULL && size > 0) {
        devices[0] = &gpu;
    }
    return EGL_TRUE;
}

static Function address(const char* name) {
    if (strcmp(name, "eglQueryString") == 0 || strcmp(name, "eglQueryDeviceStringEXT") == 0) {
        return (Function)describe;
    }
    if (strcmp(name, "eglQueryDevicesEXT") == 0) {
        return (Function)list_devices;
    }
    return strcmp(name, "eglGetError") == 0 ? (Function)last_error : (Function)refuse;
}

static Function dispatch_address(const char* name) {
    (void)name;
    return NULL;
}

static void set_dispatch_index(const char* name, int index) {
    (void)name, (void)index;
}

/* NOLINTNEXTLINE(*-reserved-identifier, cert-dcl*, *-naming): libglvnd looks for this name. */
__attribute__((visibility("default"))) EGLBoolean __egl_Main(uint32_t version, const void* exports,
                                                             void* vendor, struct Imports* imports) {
    (void)version, (void)exports, (void)vendor;
    *imports =
        (struct Imports){platform_display, supports_api, NULL, address, dispatch_address, set_dispatch_index};
    return EGL_TRUE;
}
