#!/bin/sh
test_description='how the build gets vis-timeline'
# shellcheck source=t/lib.sh
. "$(dirname "$0")/lib.sh"

mkdir emit && cp -R "$ROOT/emit/page" emit

# Makes only the embedded page, with an npm that always fails.
embed() {
	PATH=$PWD/bin:$PATH MAKEFLAGS='' make -s -f emit/page/page.mk --eval FORCE: BUILD=build "$@" \
		build/page/template.inc 2>err
}

test_expect_success 'without npm the build fails, and names both ways out' '
	mkdir bin &&
	printf "#!/bin/sh\nexit 1\n" >bin/npm &&
	chmod +x bin/npm &&
	! embed VIS_TIMELINE= &&
	grep "make VIS_TIMELINE=" err && grep "make PAGE=no" err &&
	test ! -e build/page/template.inc
'

test_expect_success 'a build without the page refuses --html, with the cure, and does all else' '
	cp "$ROOT/Makefile" "$ROOT/trace2stats.c" . &&
	cp -R "$ROOT/base" "$ROOT/parse" "$ROOT/account" "$ROOT/emit" "$ROOT/cli" . &&
	mkdir t && cp "$ROOT/t/packages" t &&
	PATH=$PWD/bin:$PATH MAKEFLAGS="" make -s -j2 CC=cc CFLAGS= BUILD=build PROGRAM=trace2stats PAGE=no 2>err &&
	./trace2stats "$ROOT/t/fixtures/version-1.txt" | grep rcs0 &&
	test_expect_code 2 ./trace2stats --html "$ROOT/t/fixtures/version-1.txt" 2>err && grep PAGE=no err
'

test_expect_success 'a tarball with another hash is not used' '
	echo other >other.tgz &&
	! embed VIS_TIMELINE=other.tgz &&
	grep "SHA-512 differs" err &&
	test_must_be_empty build/page/template.inc
'

test_expect_success 'a later build takes an unpacked package' '
	mkdir -p package/standalone/umd &&
	echo "the licence" >package/LICENSE.MIT.txt &&
	printf "the library\n//# sourceMappingURL=x" >package/standalone/umd/vis-timeline-graph2d.min.js &&
	embed VIS_TIMELINE=package &&
	test_must_be_empty err &&
	perl -ne "print chr" build/page/template.inc >template &&
	grep -x "the licence" template &&
	grep -x "the library" template &&
	! grep sourceMappingURL template
'

test_done
