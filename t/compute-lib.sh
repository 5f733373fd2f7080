# shellcheck shell=sh
# For the tests of compute profiles, after lib.sh. All their profiles are simulated.

# profile FORM FILE: writes the script on standard input in that form; see write-profile.py.
profile() {
	/usr/bin/python3 "$ROOT/t/write-profile.py" "$@"
}

# The window is 1000 to 3000 us. The GPU is busy for 100 + 200 + 300 + 100 us, with a gap from 1410.
training() {
	cat <<-EOF
	span 900 3100 forward
	span 1420 2500 DataLoader
	span 1500 1700 aten::stack
	call 1000 1005 cudaMemcpyAsync id=1
	copy 1010 1110 "Memcpy HtoD" id=1
	call 1020 1020 cudaLaunchKernel id=2
	kernel 1210 1410 gemm id=2
	call 2590 2595 cudaGraphLaunch id=3
	kernel 2600 2900 gemm id=3
	kernel 2900 3000 relu id=3
	call 2700 3010 cudaDeviceSynchronize id=4
	EOF
}
