@echo off
rem Sets everything up, then plays the demo. With arguments, it is `vitrail ARGUMENTS`.
setlocal
set "UV_UNMANAGED_INSTALL=%~dp0.tools\bin"
set "PATH=%PATH%;%UV_UNMANAGED_INSTALL%"
where /q uv || powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
uv sync --quiet --frozen --inexact --no-dev --project "%~dp0."
rem At a venue with no network, what is already installed must still play.
"%~dp0.venv\Scripts\vitrail.exe" %*
set "CODE=%ERRORLEVEL%"
rem After a double click the window would close on the message.
if not "%CODE%"=="0" if "%~1"=="" pause
exit /b %CODE%
