-- A user's steps in Neovim, on the scene of language_server.rs. Neovim counts columns in bytes.

local function wait_for(what, is_so)
  assert(vim.wait(60000, is_so, 10), "waited in vain for " .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

local function go_to(number, word)
  vim.api.nvim_win_set_cursor(0, { number, line(number):find(word, 1, true) - 1 })
end

local function ask(method)
  local parameters = vim.lsp.util.make_position_params(0, "utf-16")
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, 60000)))
  return assert(answer.result, method)
end

local function marked()
  local words = vim.tbl_map(function(fault)
    return line(fault.lnum + 1):sub(fault.col + 1, fault.end_col)
  end, vim.diagnostic.get(0))
  return table.concat(words, " ")
end

local function steps()
  wait_for("both faults", function() return marked() == "pigmnt Nowhere" end)

  go_to(2, "pigmnt")
  vim.cmd("normal! cwpigm")
  vim.api.nvim_win_set_cursor(0, { 2, vim.fn.col(".") })
  local item = ask("completion").items[1]
  vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
  assert(line(2):find("Radius pigment { rgb", 1, true), line(2))
  wait_for("one fault", function() return marked() == "Nowhere" end)

  go_to(3, "Nowhere")
  vim.cmd("normal! cwRadius")
  wait_for("no fault", function() return #vim.diagnostic.get(0) == 0 end)

  go_to(2, "Radius")
  local hover = ask("hover").contents.value
  assert(hover:find("A float, from parts.inc. Its value:\n\n```pov\n3\n", 1, true), hover)
  assert(ask("signatureHelp").signatures[1].label == "sphere { centre, radius ... }")

  vim.lsp.buf.definition()
  wait_for("the include file", function() return vim.fn.expand("%:t") == "parts.inc" end)
  assert(vim.fn.expand("<cword>") == "Radius")
  wait_for("the server there", function() return next(vim.lsp.buf_get_clients(0)) ~= nil end)

  vim.lsp.buf.rename("Girth")
  wait_for("the new name", function() return line(1):find("Girth") ~= nil end)
  vim.cmd("silent wall")
end

local has_passed, fault = pcall(steps)
if not has_passed then
  io.stderr:write(fault, "\n", vim.inspect(vim.diagnostic.get()), "\n")
end
vim.cmd(has_passed and "qall!" or "cquit")
