"""The page that --emit=html writes, used in a browser as a reader would use it."""

import unittest

from browser import CHROMIUM, Browser
from support import FACT, CorecTest

HOSTILE = '</script><img src=x onerror="window.hacked=1"><!-- & é λ'
PROGRAM = f"""\
-- {HOSTILE}
mirror :: [Int] -> [Int]
mirror = foldl (flip (:)) []
{{-# RULES "</script>twice" forall xs. mirror (mirror xs) = xs #-}}

pick :: Bool -> Int -> Int
pick wanted x = if wanted then x else 0
{{-# NOINLINE pick #-}}

square :: Int -> Int
square x = x * x

main :: IO ()
main = do
  xs <- fmap (map length . lines) getContents
  putStrLn "<b>bold</b></script>"
  print (mirror (mirror xs))
  print (pick (null xs) (square (head xs)), pick (xs > [1]) (last xs))
"""


@unittest.skipUnless(CHROMIUM, "needs chromium")
class Page(CorecTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, name, source, *flags, view=""):
        self.corec("--emit=html", *flags, self.write(f"{name}.core", source).name)
        self.address = (self.folder / f"{name}.html").as_uri()
        self.browser.requests.clear()
        self.browser.open(self.address + view)

    def tearDown(self):
        errors, self.browser.errors = self.browser.errors, []
        self.assertEqual(errors, [])

    def text(self, selector):
        return "\n".join(self.browser.texts(selector))

    def lit(self, pane):
        return self.text(f'[data-pane="{pane}"] :is(.lit, .pointed)')

    def test_fact(self):
        self.show("fact", FACT)
        self.assertEqual(self.browser.requests, [self.address])
        for check in [self.pointing, self.keys_and_links, self.builds, self.passes, self.themes]:
            with self.subTest(check.__name__):
                self.browser.open(self.address)
                check()

    def pointing(self):
        self.browser.point_at('[data-pane="source"] .row', "n * fact")
        self.assertIn("n *# ", self.lit("unboxed-core"))
        self.assertNotIn("0# -> 1#", self.lit("unboxed-core"))
        self.browser.point_at('[data-pane="unboxed-core"] .row', "n *# ")
        self.assertEqual(self.lit("source"), "fact n = n * fact (n-1)")
        self.assertRegex(self.lit("unboxed-llvm"), "= mul i64")
        self.assertNotRegex(self.lit("unboxed-llvm"), "icmp|!dbg")
        self.assertRegex(self.lit("unboxed-asm"), "mul")
        self.browser.point_at('[data-pane="unboxed-asm"] .row.lit', "mul")
        self.assertRegex(self.lit("unboxed-core"), r"^ *n \*# \w+ }*$")

    def keys_and_links(self):
        self.browser.press("ArrowDown", "ArrowDown", "ArrowRight", "4")
        lit = self.lit("unboxed-core")
        self.assertIn("-# 1#", lit)
        self.browser.open(self.browser.evaluate("location.href"))
        self.assertEqual(self.lit("unboxed-core"), lit)
        self.assertEqual(self.browser.texts('[data-pane="unboxed-asm"]'), [])
        self.browser.press("Escape")
        self.assertEqual(self.lit("unboxed-core"), "")

    def builds(self):
        self.browser.point_at("#builds button", "Both", click=True)
        self.assertIn("$wfact :: Int# -> Int#", self.text('[data-pane="unboxed-core"]'))
        self.assertNotIn("$wfact", self.text('[data-pane="boxed-core"]'))
        self.assertEqual(self.browser.texts('[data-pane="boxed-core"] .badge'), ["I# box"] * 2)
        self.assertRegex(self.text(".note.allocation"), "^boxed:this line allocates[^\n]*$")

    def passes(self):
        self.browser.press("p")
        self.browser.point_at("#pass-list a:not(.quiet)", "worker-wrapper", click=True)
        self.assertIn("$wfact :: Int# -> Int#", self.text(".row.added"))
        self.browser.point_at("#pass-list a", "prepare", click=True)
        last = self.browser.texts("#pass .pane:first-child .row:not(.removed) code")
        self.browser.press("c")
        self.assertEqual(last, self.browser.texts('[data-pane="unboxed-core"] .row code'))

    def themes(self):
        def ink():
            colour = self.browser.evaluate("getComputedStyle(document.body).color")
            return "light" if int(colour[4:].split(",")[0]) > 128 else "dark"

        for scheme, inks in [("dark", ["light", "dark"]), ("light", ["dark", "light"])]:
            self.browser.call("Emulation.setEmulatedMedia",
                              features=[{"name": "prefers-color-scheme", "value": scheme}])
            self.browser.open(self.address)
            before = ink()
            self.browser.press("t")
            self.assertEqual([before, ink()], inks)

    def test_reasons_rewrites_and_text_that_looks_like_markup(self):
        self.show("program", PROGRAM, "--only", "pick")
        self.assertIn("x stays boxed: the branch at line 7", self.text(".note.boxed"))
        self.assertIn(HOSTILE, self.text('[data-pane="source"]'))
        self.browser.press("/", "s", "q", "Enter")
        self.assertIn("inlined into", self.text('[data-pane="unboxed-core"] h2'))
        self.browser.point_at("#units a", "main", click=True)
        self.browser.press("p")
        self.browser.point_at("#pass-list a", "↯", click=True)
        self.assertIn("</script>twice", self.text(".firing h3"))
        self.assertIn("mirror (mirror ", self.text(".firing .removed"))
        self.assertEqual(self.browser.texts("img, body b"), [])
        self.assertIsNone(self.browser.evaluate("window.hacked"))
        self.browser.open(self.address + "#f=none&view=x&build=y&line=source.999&size=z&columns=")
        self.assertIn("pick", self.text('[data-pane="unboxed-core"]'))

    def test_a_preprocessed_file_keeps_its_line_numbers(self):
        self.show("macros", "#define N 3\nf :: Int -> Int\nf n = n + N\n", "-O0", "-cpp")
        self.browser.point_at('[data-pane="source"] .row', "n + 3")
        label = self.browser.evaluate("document.querySelector('.pointed').dataset.label")
        self.assertEqual(label, "3")
        self.assertNotIn("built-in", (self.folder / "macros.html").read_text("utf-8"))

    def test_a_long_program_builds_only_the_rows_near_the_screen(self):
        functions = [f"f{i} :: Int -> Int\nf{i} n\n  | n < {i} = n\n  | otherwise = f{i + 1} n\n\n"
                     for i in range(400)]
        source = "".join(functions) + "f400 n = n\nmain = print (f0 5)\n"
        self.show("long", source, "-O0", view="#f=f390&line=source.1953")
        self.assertEqual(self.lit("source"), "  | n < 390 = n")
        self.assertLess(len(self.browser.texts(".row")), 1000)


if __name__ == "__main__":
    unittest.main()
