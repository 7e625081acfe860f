-- Edits two scripts in Neovim, which has been set up with the lines in docs/editor.md. The current
-- folder is empty, and seqrun is on the PATH.

local function equal(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found) .. " is not " .. vim.inspect(wanted))
end

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "waited in vain for " .. what)
end

local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true)
end

local function ask(method, params)
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 30000)))
  return assert(answer.result, vim.inspect(answer.error))
end

local function at(line, column)
  vim.api.nvim_win_set_cursor(0, { line, column })
  return vim.lsp.util.make_position_params(0, "utf-16")
end

local steps = {}

local function step(name, run)
  table.insert(steps, { name = name, run = run })
end

step("diagnostics, and their quick fix", function()
  vim.fn.mkdir("my parts")
  vim.fn.writefile({ "// The player.", "object hero" }, "my parts/cast é.seq")
  vim.fn.writefile({ 'import "my parts/cast é.seq"', "sequence main {", 'print "😀",heor', "}" }, "main.seq")
  vim.cmd("edit main.seq")
  await("an error", function() return #vim.diagnostic.get(0) == 1 end)
  local found = vim.diagnostic.get(0)[1]
  equal({ found.lnum, found.col, found.end_col }, { 2, 13, 17 })
  assert(found.message:find("did you mean 'hero'"), found.message)
  at(3, 14)
  local params = vim.lsp.util.make_range_params(0, "utf-16")
  params.context = { diagnostics = {} }
  vim.lsp.util.apply_workspace_edit(ask("codeAction", params)[1].edit, "utf-16")
  equal(lines()[3], 'print "😀",hero')
  await("the error to go", function() return #vim.diagnostic.get(0) == 0 end)
end)

step("completion in a statement that does not parse", function()
  vim.api.nvim_buf_set_lines(0, 3, 3, true, { "fade hero to 0 over 1s ease out_b " })
  local words = vim.tbl_map(function(item) return item.label end, ask("completion", at(4, 33)))
  equal(vim.tbl_filter(function(word) return word:find("^out_b") or word == "hero" end, words), { "out_back", "out_bounce" })
  vim.api.nvim_buf_set_lines(0, 3, 4, true, { "tween hero. " })
  equal(ask("completion", at(4, 11))[1].label, "position")
  vim.api.nvim_buf_set_lines(0, 3, 4, true, { "fade hero to 0 over 1s" })
end)

step("hover", function()
  local shown = vim.lsp.util.convert_input_to_markdown_lines(ask("hover", at(4, 6)).contents)
  equal({ shown[2], shown[3] }, { "// The player.", "object hero" })
end)

step("a rename across two files", function()
  at(3, 14)
  vim.lsp.buf.rename("knight")
  await("the rename", function() return lines()[3] == 'print "😀",knight' end)
  equal(lines()[4], "fade knight to 0 over 1s")
  vim.cmd("wall")
  equal(vim.fn.readfile("my parts/cast é.seq"), { "// The player.", "object knight" })
  await("the errors to go", function() return #vim.diagnostic.get() == 0 end)
end)

step("formatting", function()
  local format = vim.lsp.buf.format or function() vim.lsp.buf.formatting_sync(nil, 30000) end
  format({ timeout_ms = 30000 })
  equal(lines(), {
    'import "my parts/cast é.seq"', "sequence main {", '    print "😀", knight', "    fade knight to 0 over 1s", "}",
  })
end)

local passed = 0
for _, each in ipairs(steps) do
  local succeeded, failure = pcall(each.run)
  if not succeeded then
    io.stdout:write("FAIL ", each.name, ": ", tostring(failure), "\n")
    break
  end
  passed = passed + 1
end
io.stdout:write(string.format("neovim: %d passed, %d failed\n", passed, #steps - passed))
vim.cmd(passed == #steps and "qall!" or "cquit!")
