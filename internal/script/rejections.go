package script

import (
	"reflect"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
	"modernc.org/quickjs"
)

// trackRejections has the engine note each promise that fails with nothing to
// catch it. Otherwise an error in an async function that is not awaited, as in
// "main();", would vanish. The Go binding does not offer the engine's hook, so
// this reaches under it.
func trackRejections(vm *quickjs.VM) {
	runtime := reflect.ValueOf(vm).Elem().FieldByName("runtime").Elem().FieldByName("cRuntime").Uint()
	tls := libc.NewTLS()
	defer tls.Close()
	lib.XJS_SetHostPromiseRejectionTracker(tls, uintptr(runtime), *(*uintptr)(unsafe.Pointer(&rejectionTracker)), 0)
}

// rejectionTracker calls the prelude's function of that name.
var rejectionTracker = func(tls *libc.TLS, ctx uintptr, promise, reason lib.TJSValue, handled int32, _ uintptr) {
	type arguments [2]lib.TJSValue
	name := "missiveRejected\x00"
	if handled != 0 {
		name = "missiveCaught\x00"
	}
	size := int(unsafe.Sizeof(arguments{}))
	memory := tls.Alloc(size + len(name))
	defer tls.Free(size + len(name))
	block := libc.GoBytes(memory, size+len(name))
	*(*arguments)(unsafe.Pointer(&block[0])) = arguments{promise, reason}
	copy(block[size:], name)

	global := lib.XJS_GetGlobalObject(tls, ctx)
	note := lib.XJS_GetPropertyStr(tls, ctx, global, memory+uintptr(size))
	for _, value := range []lib.TJSValue{lib.XJS_Call(tls, ctx, note, global, 2, memory), note, global} {
		lib.XFreeValue(tls, ctx, value)
	}
}
