"""The families of setmaxnreg and of dependent launches."""
from ..template import Form, kernel_text
from .modelled import Modelled, family, pack, unpack


@family
def setmaxnreg():
    """Values must outlive each change.  A CTA never asks for more than its warpgroups gave up."""
    for start, counts in ((168, (40, 232, 232)), (168, (24, 240, 240)), (128, (24, 160, 160, 168)),
                          (152, (48, 256)), (64, (64,))):
        threads, body = 128 * len(counts), "shr.u32 %r0, %t, 7; xor.b32 %r1, %a, %b;"
        for group, count in enumerate(counts):
            there, back = ("dec", "inc") if count <= start else ("inc", "dec")
            body += f"""setp.ne.u32 %p0, %r0, {group}; @%p0 bra after{group};
                setmaxnreg.{there}.sync.aligned.u32 {count}; mad.lo.u32 %d, %r1, {count}, %a;
                barrier.sync 0; setmaxnreg.{back}.sync.aligned.u32 {start}; bra done;
                after{group}:
                """

        def model(data, counts=counts):
            values = unpack(data)
            return pack((a ^ b) * counts[t // 128] + a - b
                        for t, (a, b) in enumerate(zip(values[::2], values[1::2])))
        yield Modelled(f"setmaxnreg from {start} to {', '.join(map(str, counts))} and back",
                       "b32.any b32.any", "b32", body + "done:\nsub.u32 %d, %d, %b;",
                       threads=threads, directives=f".maxnreg {start}", model=model)


@family
def griddepcontrol():
    """The runner launches SELF_first, and then SELF as its dependent, which reads its output."""
    signal, work = "griddepcontrol.launch_dependents;", "nanosleep.u32 20000; not.b32 %d, %a;"
    for text, first, setup in (
            ("launch_dependents before the stores", signal + work, ""),
            ("launch_dependents after the stores", work + "st.global.b32 [%out], %d;" + signal, ""),
            ("launch_dependents twice, in some warps",
             f"setp.lt.u32 %p0, %t, 96; @%p0 {signal} @%p0 {signal} {work}", ""),
            ("wait with no launch_dependents", work, ""),
            ("wait in both grids", "griddepcontrol.wait;" + signal + work, ""),
            ("launch_dependents and wait in clusters", signal + work, " cluster=2x1x1")):
        shape = {"threads": 64, "blocks": 4}
        yield Modelled(f"griddepcontrol.{text}", "b32.any", "b32", """
            griddepcontrol.wait; ld.global.b32 %d, [%out]; mad.lo.u32 %d, %d, 3, %t;""",
                       prelude=kernel_text("SELF_first", Form("runs first", "b32.any", "b32", first,
                                                              **shape)),
                       model=lambda data: pack(3 * ~a + t for t, a in enumerate(unpack(data))),
                       setup="dependent=1" + setup, **shape)
