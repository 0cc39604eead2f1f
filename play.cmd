@echo off
rem Sets everything up, then plays the demo. With arguments, it is `vitrail ARGUMENTS`.
setlocal
set "UV_UNMANAGED_INSTALL=%~dp0.tools\bin"
set "UV_PROJECT_ENVIRONMENT=%~dp0.venv"
set "PATH=%UV_UNMANAGED_INSTALL%;%PATH%"
rem PyAV, moderngl and python-rtmidi have no wheels for Windows on Arm, which emulates x86-64.
if /i "%PROCESSOR_ARCHITECTURE%"=="ARM64" set "UV_PYTHON=cpython-3.12-windows-x86_64-none"
if not exist "%~dp0.venv" echo Setting Vitrail up. The first time, this needs the network.

set "WHY=It needs uv, which could not be fetched. Is the network up?"
uv --version >nul 2>&1
if %ERRORLEVEL% neq 0 powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
uv --version >nul 2>&1
if %ERRORLEVEL% neq 0 goto not_set_up
set "WHY=uv could not install Python and the packages. Is the network up?"
uv sync --quiet --frozen --inexact --no-dev --project "%~dp0."
if %ERRORLEVEL% neq 0 goto not_set_up

:play
"%~dp0.venv\Scripts\vitrail.exe" %*
set "CODE=%ERRORLEVEL%"
goto end

:not_set_up
rem At a venue with no network, what is already installed must still play.
if exist "%~dp0.venv\Scripts\vitrail.exe" goto play
echo Vitrail could not be set up. %WHY% 1>&2
set "CODE=1"

:end
rem After a double click the window would close on the message.
if not "%CODE%"=="0" if "%~1"=="" pause
exit /b %CODE%
