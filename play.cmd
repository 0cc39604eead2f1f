@echo off
rem Sets everything up, then plays the demo. With arguments, it is `vitrail ARGUMENTS`.
setlocal
set "UV_UNMANAGED_INSTALL=%~dp0.tools\bin"
set "PATH=%PATH%;%UV_UNMANAGED_INSTALL%"
where /q uv || powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
uv sync --quiet --frozen --inexact --no-dev --project "%~dp0." || exit /b
"%~dp0.venv\Scripts\vitrail.exe" %*
