// Soft-float modules say so to the linker, and use no float register.
// RUN: on armv7; asm -mfloat-abi=soft; lacks '\bv[a-z]+\b.*[sd][0-9]'; isel -filetype=obj t.ll -o t.o; readelf -A t.o >t.s; lacks VFP
// RUN: asm -mfloat-abi=softfp; has vmul; isel -filetype=obj t.ll -o t.o; readelf -A t.o >t.s; lacks VFP_args
// RUN: on riscv64; for abi in lp64:soft lp64f:single lp64d:double; do ir -mabi=${abi%:*}; isel -filetype=obj t.ll -o t.o; readelf -h t.o >t.s; [[ $abi == *soft ]] && lacks -float || has ${abi#*:}-float; done
// RUN: on x86_64; asm -mno-sse -mno-80387 -msoft-float; has __muldf3; lacks 'xmm|fld'
void scale(double *p, double *by) { *p *= *by; }
