package script

import (
	"reflect"
	"sync"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
	"modernc.org/quickjs"
)

// The engine has two hooks that its Go binding does not offer, so this file reaches under that.

// pollEvery is how many calls and turns of a loop pass between two polls. The
// engine's own 10,000 can take hours when each is a heavy built-in.
const pollEvery = 16

// polls holds what to ask for each hooked engine, by its context.
var polls sync.Map

// hook has the engine ask mustHalt as it runs, and tell the prelude of each
// promise that fails with nothing to catch it. Otherwise an error in an async
// function that is not awaited, as in "main();", would vanish.
func hook(vm *quickjs.VM, mustHalt func(memory int) bool) (unhook func()) {
	fields := reflect.ValueOf(vm).Elem()
	ctx := uintptr(fields.FieldByName("cContext").Uint())
	runtime := uintptr(fields.FieldByName("runtime").Elem().FieldByName("cRuntime").Uint())
	polls.Store(ctx, mustHalt)
	tls := libc.NewTLS()
	defer tls.Close()
	lib.XJS_SetInterruptHandler(tls, runtime, *(*uintptr)(unsafe.Pointer(&poll)), ctx)
	lib.XJS_SetHostPromiseRejectionTracker(tls, runtime, *(*uintptr)(unsafe.Pointer(&trackRejection)), 0)
	return func() { polls.Delete(ctx) }
}

// at points into the engine's memory, which Go's collector does not manage.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

var poll = func(_ *libc.TLS, runtime, ctx uintptr) int32 {
	at[lib.TJSContext](ctx).Finterrupt_counter = pollEvery
	mustHalt, hooked := polls.Load(ctx)
	return libc.Bool32(hooked && mustHalt.(func(int) bool)(int(at[lib.TJSRuntime](runtime).Fmalloc_ctx.Fmalloc_state.Fmalloc_size)))
}

var trackRejection = func(tls *libc.TLS, ctx uintptr, promise, reason lib.TJSValue, handled int32, _ uintptr) {
	type call struct {
		arguments [2]lib.TJSValue
		function  [32]byte
	}
	memory := tls.Alloc(int(unsafe.Sizeof(call{})))
	defer tls.Free(int(unsafe.Sizeof(call{})))
	c := at[call](memory)
	*c = call{arguments: [2]lib.TJSValue{promise, reason}}
	copy(c.function[:], map[bool]string{false: "missiveRejected", true: "missiveCaught"}[handled != 0])

	global := lib.XJS_GetGlobalObject(tls, ctx)
	function := lib.XJS_GetPropertyStr(tls, ctx, global, memory+unsafe.Offsetof(c.function))
	for _, value := range []lib.TJSValue{lib.XJS_Call(tls, ctx, function, global, 2, memory), function, global} {
		lib.XFreeValue(tls, ctx, value)
	}
}
