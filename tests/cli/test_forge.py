"""`clew forge`: worlds, the inliner and the shelf, as files. tests/page/inliner.test.js runs what they make."""

import base64
import json
import os
import re
import signal
import subprocess

from harness import CLEW, PROVED, SOFTLOCK, Case, clew

GUARD = "if (typeof module !== 'undefined' && module.exports) { module.exports = { a }; }\n"


def source(*includes):
    directives = "".join(f"<!-- forge:include {path} -->\n" for path in includes)
    return f"<!doctype html>\n<title>T</title>\n<script>\n{directives}</script>\n"


class Forging(Case):
    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return super().write(name, content)

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def forge(self, *arguments, code=0):
        run = clew("forge", *arguments, cwd=self.folder)
        self.assertEqual(run.returncode, code, run.stderr)
        return run


class Worlds(Forging):
    def test_a_page_goes_beside_its_world_and_is_the_same_every_time(self):
        self.write("tales/post.js", PROVED.read_bytes())
        self.forge("tales/post.js", "--check", code=1)
        self.assertIn("tales/post.html: forged from tales/post.js, proved", self.forge("tales/post.js").stdout)
        self.forge(self.folder / "tales/post.js", "--check", "--threads", 1)
        self.assertEqual(self.forge("tales/post.js", "-o", "-").stdout, self.read("tales/post.html"))
        self.write("tales/post.js", PROVED.read_text().replace("Two hundred", "Ninety"))
        self.assertIn("stale", self.forge("tales/post.js", "--check", code=1).stderr)
        self.assertNotIn("Ninety", self.read("tales/post.html"))

    def test_a_world_that_fails_or_has_no_answer_needs_force(self):
        self.forge(PROVED, "-o", "tale.html")
        old = self.read("tale.html")
        self.assertIn("Finding 1", self.forge(SOFTLOCK, "-o", "tale.html", code=1).stderr)
        self.assertIn("did not finish", self.forge(self.generate("tangle", 40), "-o", "tale.html", "--time-limit", 0.05, code=3).stderr)
        self.forge(self.write("bad.js", "const WORLD = {"), "-o", "tale.html", "--force", code=2)
        self.assertEqual(self.read("tale.html"), old)
        self.assertIn("warning", self.forge(SOFTLOCK, "-o", "tale.html", "--force").stderr)
        self.assertNotIn("✓", re.search('clew-chip" content="(.*)"', self.read("tale.html"))[1])

    def test_a_world_that_fails_one_check_is_nowhere_called_proved(self):
        self.write("t.json", json.dumps({"start": "a", "win": {"flag": "won"}, "rooms": {"a": {}, "attic": {}}, "things": {
            "bell": {"name": "bell", "at": "a", "verbs": {"ring": {"do": [{"win": True}]}}}}}))
        self.assertIn("t.html: forged from t.json, failed, won in 1 move", self.forge("t.json", "--force").stdout)
        self.forge("--shelf")
        self.assertNotRegex(self.read("index.html"), "proved|✓|chip green")

    def test_a_world_that_can_be_ruined_says_so_on_the_line_and_on_the_shelf(self):
        self.write("t.json", json.dumps({"start": "a", "win": {"flag": "won"}, "allowSoftlock": True, "rooms": {
            "a": {"exits": {"on": {"to": "home"}, "jump": {"to": "ledge"}}}, "ledge": {"exits": {"down": {"to": "sea"}}},
            "home": {"onEnter": {"do": {"win": True}}}, "sea": {"onEnter": {"do": {"flag": "dead"}}}}}))
        self.assertIn("proved, won in 1 move, but it can be ruined", self.forge("t.json").stdout)
        self.forge("--shelf")
        self.assertIn("solved in 1 · can be ruined", self.read("index.html"))

    def test_goals_and_the_back_link_reach_the_page(self):
        self.assertIn("won in 2 moves", self.forge(PROVED, "-o", "a.html", "--win", "at:hut", "--back-link", "../x.html").stdout)
        self.assertIn('href="../x.html"', self.read("a.html"))
        self.forge(PROVED, "-o", "b.html", "--back-link", "javascript:alert(1)", code=2)

    def test_no_world_source_or_include_is_overwritten_even_by_force(self):
        files = {"a.js": PROVED.read_text(), "b.js": SOFTLOCK.read_text(), "c.src.html": source("part.js"), "part.js": "let a;\n"}
        for name, text in files.items():
            self.write(name, text)
        (self.folder / "a.html").symlink_to("c.src.html")
        for arguments in (["a.js", "-o", "a.js"], ["a.js", "-o", "b.js"], ["a.js", "-o", "c.src.html"], ["a.js"],
                          ["c.src.html", "-o", "part.js"], ["c.src.html", "-o", "c.src.html"]):
            self.assertIn("will not overwrite", self.forge(*arguments, "--force", code=2).stderr)
        self.assertEqual({name: self.read(name) for name in files}, files)

    def test_senseless_command_lines_write_nothing(self):
        for name in ("a.js", "a.json", "b.js"):
            self.write(name, PROVED.read_bytes())
        for arguments, words in (("", "name a world"), ("a.js b.js -o x.html", "-o names one page"), ("a.js a.json", "made from both"),
                                 ("--all a.js", "takes a folder"), ("--all", "no .src.html under"), ("--shelf", "no forged page"),
                                 (".", "is a folder"), ("a.js --check -o -", "needs a file"), ("a.html", "is a page"),
                                 ("gone.src.html", "cannot read"), ("a.js --title T", "requires --shelf")):
            self.assertIn(words, self.forge(*arguments.split(), code=2).stderr)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.js", "a.json", "b.js"])


class Inliner(Forging):
    def inlined(self, script):
        self.write("a.js", script)
        self.write("t.src.html", source("a.js"))
        return re.search("<script>\n(.*)</script>\n$", self.forge("t.src.html", "-o", "-").stdout, re.DOTALL)[1]

    def test_includes_nest_and_the_banner_follows_the_doctype(self):
        self.write("t.src.html", "<!-- mine -->\n<!DOCTYPE html><style><!-- forge:include a b.css --></style>\n"
                                 "  <!--forge:include parts/body.html-->\n<!-- not this: <!-- forge:include gone.js -->")
        self.write("a b.css", "p::after { content: '</style>' }\n")
        self.write("parts/body.html",
                   "<script>\n<!-- forge:include ../js/engine.js -->\nlet s = '<!-- forge:include no.js -->';\n</script>")
        self.write("js/engine.js", "export const LANTERN_VERSION = '1.4';\n/*\n<!-- forge:include engine.js -->\n*/\n"
                                   "<!-- forge:include more.js -->\n" + GUARD)
        self.write("js/more.js", "let more; // no newline")
        self.assertEqual(self.forge("t.src.html").stderr, "")
        banner = (f"<!-- GENERATED BY forge ({clew('--version').stdout.strip()}, engine: lantern v1.4). "
                  "Do not edit this page: edit t.src.html or what it includes, and forge it again. -->")
        self.assertEqual(self.read("t.html"),
                         f"<!-- mine -->\n<!DOCTYPE html>\n{banner}\n<style>p::after {{ content: '<\\/style>' }}</style>\n"
                         "<script>\nconst LANTERN_VERSION = '1.4';\n/*\n<!-- forge:include engine.js -->\n*/\nlet more; // no newline\n"
                         "let s = '<!-- forge:include no.js -->';\n</script>\n<!-- not this: <!-- forge:include gone.js -->\n")

    def test_guards_and_exports_go(self):
        for script, left in (
                (GUARD, ""),
                ('if (typeof module === "object") {\n  module.exports = {\n    s: "}",\n  };\n}\n', ""),
                ("if ('undefined' != typeof module)\n  module.exports = { a }\nlet b\n", "let b\n"),
                ("(function () {\n  if (typeof module !== 'undefined') module.exports = a; else self.a = a;\n})();\n",
                 "(function () {\n  self.a = a;\n})();\n"),
                ("let b = {}\n" + GUARD + "[b].map(f)\n", "let b = {}\n;\n[b].map(f)\n"),
                ("#!/usr/bin/env node\nexport async function f() {}\n  export class C {}\n", "async function f() {}\n  class C {}\n"),
                ("export {\n  a, b as c,\n};\nexport default a;\n", ""),
                ("export default function f() {}\n", "function f() {}\n"),
                ("export default { start: 'a', rooms: {} };\n", "const WORLD = { start: 'a', rooms: {} };\n"),
                ("let r = /[/`'\"]/, q = a / 2, t = `${`${'}'}`}`;\nexport let b = a / 3;\n",
                 "let r = /[/`'\"]/, q = a / 2, t = `${`${'}'}`}`;\nlet b = a / 3;\n")):
            self.assertEqual(self.inlined(script + "let z;\n"), left + "let z;\n")

    def test_what_only_looks_like_them_stays(self):
        script = (f"let t = `\nexport const a = 1;\n{GUARD}${{`\nexport let b`}}`;\n/*\nexport let c;\n{GUARD}*/\n// {GUARD}"
                  "let s = 'a\\\nexport let d', o = {\nexport : 1,\n};\no.\nexport = 2;\nlet exported;\n"
                  "if (typeof module === 'undefined') { exports = {}; }\nif (typeof module !== 'undefined' || o) { o.exports = 1; }\n"
                  "if (typeof module !== 'undefined') { var fs = module.exports; }\n")
        self.assertEqual(self.inlined(script), script)

    def test_a_mark_and_any_line_ending_read_like_a_clean_file(self):
        pages = set()
        for mark, ending in (("", "\n"), ("\ufeff", "\r\n"), ("", "\r")):
            self.write("t.src.html", mark + source("a.js").replace("\n", ending))
            self.write("a.js", mark + ("export let a; // é\n" + GUARD).replace("\n", ending))
            self.forge("t.src.html")
            pages.add(self.read("t.html"))
            self.write("t.html", mark + self.read("t.html").replace("\n", ending))
            self.forge("t.src.html", "--check")
        self.assertEqual(len(pages), 1)

    def test_a_bad_source_is_explained_keeps_its_page_and_stops_no_other(self):
        for name in "abc":
            self.write(f"{name}.src.html", source(f"js/{name}.js"))
            self.write(f"js/{name}.js", "let old;\n")
        self.forge("--all")
        self.write("js/a.js", "\n<!-- forge:include cc.js -->\n")
        self.write("js/b.js", "<!-- forge:include d.js -->\n")
        self.write("js/d.js", "<!-- forge:include ../js/b.js -->\n")
        self.write("js/c.js", "let fresh;\n")
        said = " ".join(self.forge("--all", code=2).stderr.split())
        self.assertIn("js/a.js:2:1: error: cannot include 'cc.js': No such file", said)
        self.assertIn("a.src.html:4 includes js/a.js:2, which includes js/cc.js; did you mean 'c.js'?", said)
        self.assertIn("js/d.js:1:1: error: circular include", said)
        self.assertIn("b.src.html:4 includes js/b.js:1, which includes js/d.js:1, which includes js/b.js", said)
        self.assertEqual(["let old" in self.read(f"{name}.html") for name in "abc"], [True, True, False])

    def test_other_mistakes_have_a_line_and_a_cause(self):
        self.write("bytes.js", b"\n\xff")
        self.write("end.txt", "</script>")
        self.write("bad.json", "[1,\n2,]")
        os.mkfifo(self.folder / "pipe.png")
        for depth in range(30):
            self.write(f"{depth}.txt", f"<!-- forge:include {depth + 1}.txt -->\n" * 2 * (depth < 29))
        for text, said in ((source("."), "it is not a file"),
                           (source("/a.js"), "not a relative path"), (source("t.src.html"), "circular"), (source("0.txt"), "too much"),
                           ("\n", "the file is empty"),
                           (source("bytes.js"), "bytes.js:2:1: error"),
                           (source("end.txt").replace("<script", "<script type=text/plain"), "would end this element"),
                           ("\n<!-- forge:inlcude a.js -->", ":2:6: error: 'forge:inlcude' is no directive"),
                           ('<img src="<!-- forge:aset a.png -->">', "did you mean 'forge:asset'?"),
                           ("<script>f('<!-- forge:jsn a.json -->')</script>", "did you mean 'forge:json'?"),
                           ('<img src="<!-- forge:asset gone.png -->">', ":1:11: error: cannot include 'gone.png'"),
                           ('<img src="<!-- forge:asset end.txt -->">', "an asset ends in .gif"),
                           ('<img src="<!-- forge:asset pipe.png -->">', "it is not a file"),
                           ("<script>f(<!-- forge:json bad.json -->)</script>", "bad.json:2:3: error: this is not JSON")):
            self.write("t.src.html", text)
            self.assertIn(said, self.forge("t.src.html", code=2).stderr)
        self.assertFalse((self.folder / "t.html").exists())

    def test_what_only_looks_like_a_directive_stays_in_the_page(self):
        for text, said in (("<!-- forge:include -->", ":1:6: warning: this directive names no file"),
                           ("<!-- forge:include puts the core below;\n  edit it -->", "warning: this directive is not closed on its line"),
                           ('<img src="<!-- forge:include a.txt -->">', "warning: inside a tag, an include needs a line to itself"),
                           ('<img src="<!-- forge:asset -->">', "warning: this directive names no file"),
                           ("<!-- forge:css a.css -->", "warning: 'forge:css' is no directive"),
                           ("<!-- forge:begin -->\n<!-- forge:includes go below -->", None),
                           ("<script>f('<!-- forge:asset');\nf('<!-- forge:json');\n</script>", None)):
            self.write("t.src.html", text)
            run = self.forge("t.src.html", "-o", "-")
            self.assertIn(text, run.stdout)
            self.assertIn(said, run.stderr) if said else self.assertNotIn("warning", run.stderr)
        data = '{"k":"use <!-- forge:include x -->"}\n{"k":"<!-- forge:json"}\n'
        self.write("log.jsonl", data)
        self.write("t.src.html", source("log.jsonl").replace("<script", "<script type=text/plain"))
        self.assertIn(data, self.forge("t.src.html", "-o", "-").stdout)

    def test_what_may_not_work_in_the_page_is_a_warning(self):
        self.write("tide.js", SOFTLOCK.read_bytes())
        self.write("empty.css", "")
        self.write("text.js", "let a;\n")
        self.write("t.src.html", source("tide.js") + "<!-- forge:include text.js -->\n<style><!-- forge:include empty.css --></style>")
        self.assertEqual(re.findall(r"(?m)^(\S+): warning", self.forge("t.src.html").stderr), ["t.src.html:6:1", "empty.css", "tide.js"])

    def test_assets_and_json_go_anywhere_by_their_path_from_the_source(self):
        sound = bytes(range(256))
        self.write("v.MP3", sound)
        self.write("d.json", '\ufeff{\r\n  "a": [1.0, "<!-- forge:asset no.png -->"]\r\n}\r\n')
        self.write("js/a.js", "export const d = <!-- forge:json d.json -->, v = new Audio('<!--forge:asset v.MP3-->');\n")
        self.write("css/a.css", "/*\n<!-- forge:include a.css -->\n*/ p { top: url(<!-- forge:asset v.MP3 -->) }\n")
        self.write("t.src.html", source("js/a.js") + "<style>\n<!-- forge:include css/a.css -->\n</style>\n"
                   '<audio src="<!-- forge:asset v.MP3 -->" title=<!-- forge:asset v.MP3 -->>\n\n\n')
        self.forge("t.src.html")
        self.assertEqual(self.read("t.html").partition("<script>\n")[2].replace(base64.b64encode(sound).decode(), "B"),
                         'const d = {\n  "a": [1.0, "<!-- forge:asset no.png -->"]\n}, v = new Audio(\'data:audio/mpeg;base64,B\');\n'
                         "</script>\n<style>\n/*\n<!-- forge:include a.css -->\n*/ p { top: url(data:audio/mpeg;base64,B) }\n</style>\n"
                         '<audio src="data:audio/mpeg;base64,B" title=data:audio/mpeg;base64,B>\n')
        self.write("t.src.html", "<!-- forge:asset v.MP3 -->")
        for length in range(5):
            self.write("v.MP3", sound[256 - length:])
            self.forge("t.src.html", "--check", code=1)
            self.forge("t.src.html")
            self.assertEqual(self.read("t.html").split("base64,")[1], base64.b64encode(sound[256 - length:]).decode() + "\n")

    def test_a_large_asset_is_a_warning_that_strict_makes_a_failure(self):
        self.write("t.src.html", '<audio src="<!-- forge:asset v.wav -->">')
        self.write("v.wav", bytes(3 << 20))
        self.assertEqual(self.forge("t.src.html", "--strict").stderr, "")
        old = self.read("t.html")
        self.write("v.wav", bytes((3 << 20) + 1))
        self.assertIn("t.src.html:1:13: error: 'v.wav' takes", self.forge("t.src.html", "--strict", code=1).stderr)
        self.assertTrue(self.read("t.html") == old)
        self.assertIn("t.src.html:1:13: warning", self.forge("t.src.html").stderr)
        self.forge("--check", "t.src.html")
        self.forge("--check", "--strict", "t.src.html", code=1)
        os.truncate(self.folder / "v.wav", 1 << 32)
        self.assertIn("over 24", self.forge("t.src.html", code=2).stderr)

    def test_limits_and_an_interrupt_stop_it_and_keep_the_page(self):
        self.write("a.js", "a;" * 4_000_000)
        self.write("t.src.html", source(*["a.js"] * 15))
        old = "<!-- GENERATED BY forge -->\n"
        self.write("t.html", old)
        self.assertIn("stopped by: time", self.forge("t.src.html", "--time-limit", 0.01, code=3).stderr)
        self.assertIn("stopped by: memory", self.forge("t.src.html", "--memory", "100M", code=3).stderr)
        self.write("first.src.html", "<p>")
        command = [CLEW, "forge", "first.src.html", "t.src.html"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            run.stdout.readline()
            run.send_signal(signal.SIGINT)
            self.assertEqual(run.wait(), 3)
        self.assertEqual(self.read("t.html"), old)

    def test_with_no_folder_the_search_starts_at_the_git_root_and_enters_submodules(self):
        for name in ("repo/a", "repo/here/b", "repo/clone/c", "repo/worktree/d", "outside"):
            self.write(f"{name}.src.html", "<p>")
        for name in ("repo/.git/HEAD", "repo/clone/.git/HEAD", "repo/worktree/.git"):
            self.write(name, "")
        here = self.folder / "repo/here"
        self.assertEqual([clew("forge", flag, cwd=here).returncode for flag in ("--check", "--all", "--check")], [1, 0, 0])
        self.assertEqual(sorted(path.name for path in self.folder.rglob("?.html")), ["a.html", "b.html", "c.html", "d.html"])
        self.write("repo/worktree/d.src.html", "<p>new")
        self.assertIn("d.html:2:4: error: the page is stale", self.forge("--all", "repo", "--check", code=1).stderr)
        self.assertEqual(clew("forge", "--check", "--all", ".", cwd=here).stdout, "b.html: current\n")

    def test_a_page_of_lanterns_own_tool_is_current_whatever_its_banner(self):
        self.write("a.js", "export let a;\n")
        self.write("t.src.html", source("a.js"))
        page = "<!doctype html>\n<!-- GENERATED BY forge — and so on -->\n<title>T</title>\n<script>\nlet a;\n</script>\n"
        self.write("t.html", page)
        self.forge("--check", "t.src.html")
        for stale in (page.replace("let a", "let b"), page.replace("— and so on", "(clew 0.0.1)")):
            self.write("t.html", stale)
            self.forge("--check", "t.src.html", code=1)
            self.forge("t.src.html")

    def test_audit_seen_names_each_place_that_records_no_visit(self):
        self.assertIn("index.src.html: error", self.forge("--audit-seen", ".", code=2).stderr)
        self.write("index.src.html", "<script>const PLACES = [];</script>")
        self.assertIn("lists any place", self.forge("--audit-seen", ".", code=2).stderr)
        self.write("index.src.html", """<script>const PLACES = [
  { id: "cove", grid: "a", href: "cove/index.html#top" }, { href: 'cave/', id: 'cave' },
  { id: 'gone', href: 'gone.html' }, { id: 'far', href: 'https://example.org/' }, { id: 'night-post', href: 'post.html' },
];
draw({ id: 'sky', href: 'sky.html' });</script>""")
        self.write("cove/index.html", "<script>localStorage['ws:seen:cove'] = 1</script>")
        self.write("cave/index.html", "<script>localStorage['ws:seen:cavern'] = 1</script>")
        self.forge(PROVED, "-o", "post.html")
        run = self.forge("--audit-seen", ".")
        self.assertEqual(re.findall(r"(?m)^index.src.html:(\d).*warning: (.*)", run.stderr),
                         [("2", "this page never sets 'ws:seen:cave'"), ("3", "the page of 'gone' is missing")])
        self.assertIn("2 of 4 pages", run.stdout)
        self.forge("--audit-seen", ".", "--strict", code=1)
        self.write("cave/index.html", "ws:seen:cave")
        self.write("gone.html", "'ws:seen:gone'")
        self.write(".git/HEAD", "")
        self.assertEqual(clew("forge", "--audit-seen", "--strict", cwd=self.folder / "cove").returncode, 0)

    def test_all_is_sorted_and_check_says_where_a_page_has_drifted(self):
        for name in ("z", "a/deep/t", "node_modules/p/t", "a/.git/t"):
            self.write(f"site/{name}.src.html", "<!doctype html>\n<p>one\n<p>two\n")
        (self.folder / "site/loop").symlink_to(".")
        self.assertEqual(re.findall(r"(?m)^(\S+):", self.forge("--all", "site").stdout), ["site/a/deep/t.html", "site/z.html"])
        self.assertIn("2 of 2 pages are current", self.forge("--check", "--all", ".").stdout)
        (self.folder / "site/a/deep/t.html").unlink()
        self.write("site/z.src.html", "<!doctype html>\n<p>one\n<p>three\n")
        said = self.forge("--all", "--check", code=1).stderr
        self.assertIn("site/a/deep/t.html: error: the page is missing", said)
        self.assertRegex(said, r"(?s)site/z.html:4:5: error: the page is stale.*<p>two.*<p>three")
        self.assertEqual(("two" in self.read("site/z.html"), os.listdir(self.folder / "site/a/deep")), (True, ["t.src.html"]))

    def test_a_hand_written_page_is_replaced_only_by_force(self):
        self.write("t.src.html", source())
        self.write("t.js", PROVED.read_bytes())
        self.write("t.html", "<p>mine")
        self.write("notes.txt", "mine")
        for arguments in (["t.src.html"], ["t.js"], ["t.js", "-o", "t.html"], ["t.js", "-o", "notes.txt"],
                          ["t.src.html", "-o", "notes.txt"]):
            self.assertIn("no forge made", self.forge(*arguments, code=2).stderr)
        self.assertEqual((self.read("t.html"), self.read("notes.txt")), ("<p>mine", "mine"))
        self.forge("t.src.html", "--force")
        self.assertIn("made from a .src.html", self.forge("t.js", code=2).stderr)


class Shelf(Forging):
    def test_it_lists_forged_pages_alone_and_drifts_with_them(self):
        self.write("tales/post.js", PROVED.read_bytes())
        self.write("tales/b.src.html", source("post.js"))
        self.write("tales/notes.html", "<title>Mine</title>")
        self.forge("tales/post.js")
        self.forge("--all", "--shelf", "tales")
        shelf = self.read("tales/index.html")
        self.assertEqual(re.findall('<a href="(.*?)">(.*?)<', shelf), [("b.html", "T"), ("post.html", "The Night Post")])
        self.assertEqual([shelf.count(part) for part in ('data-id="night-post"', "#d9a05b", "One letter", "chip green")], [2, 2, 2, 1])
        self.forge("--shelf", self.folder / "tales", "--check")
        self.forge("--shelf", "tales", "-o", "front.html")
        self.assertEqual(re.findall('<a href="(.*?)"', self.read("front.html")), ["tales/b.html", "tales/post.html"])
        (self.folder / "tales/b.html").unlink()
        self.assertIn("stale", self.forge("--shelf", "tales", "--check", code=1).stderr)
        self.write("tales/index.html", "<p>mine")
        self.assertIn("no forge made", self.forge("--shelf", "tales", code=2).stderr)
