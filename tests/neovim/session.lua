-- Edits k.s in a real Neovim, set up as the manual says.
local function wait_for(what, holds)
  assert(vim.wait(20000, holds, 10), "timed out waiting for " .. what)
end

local function ask(method, line, column)
  vim.api.nvim_win_set_cursor(0, { line, column })
  return vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(), 20000)[vim.g.gfxas].result
end

local function session()
  vim.cmd("edit k.s")
  wait_for("the error", function() return #vim.diagnostic.get(0) == 1 end)
  local found = vim.diagnostic.get(0)[1]
  assert(found.lnum == 1 and found.col == 9 and found.end_col == 18, vim.inspect(found))

  vim.api.nvim_buf_set_text(0, 1, 17, 1, 18, { "2" })
  wait_for("the error to go", function() return #vim.diagnostic.get(0) == 0 end)
  assert(ask("textDocument/hover", 2, 10).contents.value:find("0x83,0x02,0x00,0x7e", 1, true))
  assert(ask("textDocument/definition", 2, 24).range.start.line == 0)
end

local passed, problem = pcall(session)
io.stderr:write(passed and "" or problem .. "\n")
vim.cmd(passed and "quitall!" or "cquit")
